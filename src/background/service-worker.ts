import browser from 'webextension-polyfill';
import { announce } from '../store/changes.ts';

browser.action.onClicked.addListener((tab) => {
  void chrome.sidePanel.open({ windowId: tab.windowId! });
  announce({ topic: 'access', tabId: tab.id! });
});
