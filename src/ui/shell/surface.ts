/** Whether this is a tab of its own, and not the side panel beside a page. */
export const IS_FULL_TAB = !location.pathname.endsWith('/panel.html');
