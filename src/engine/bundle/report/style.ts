// A value links to its card, and `:target` shows that card. So the report needs no script.
export const REPORT_STYLE = `
:root{color-scheme:light dark;--ground:#fff;--sunk:#f5f6f9;--line:#e4e6ed;--text:#1a1d29;--muted:#5b6174;--accent:#3547c9;--good:#14693c;--good-ground:#e6f5ec;--warn:#7d4a00;--warn-ground:#fff3d9}
@media screen and (prefers-color-scheme:dark){:root{--ground:#1b1d23;--sunk:#272a33;--line:#363a46;--text:#e9ebf1;--muted:#a2a8b8;--accent:#a3b0ff;--good:#77d9a2;--good-ground:#173023;--warn:#f5c56b;--warn-ground:#382b12}}
*{box-sizing:border-box}
body{margin:0;background:var(--ground);color:var(--text);font:15px/1.5 system-ui,sans-serif}
main{max-width:1120px;margin:auto;padding:40px 24px 45vh}
h1{margin:0 0 12px;font-size:28px;line-height:1.2}
h2{margin:36px 0 8px;font-size:18px}
h1,h2,p,li,dd{overflow-wrap:anywhere}
p,ul{margin:8px 0;max-width:75ch}
a{color:var(--accent)}
code,.place{font:12px/1.5 ui-monospace,Menlo,Consolas,monospace}
.muted,dt,.place{color:var(--muted)}
.verdict{display:inline-block;margin-right:8px;padding:2px 10px;border-radius:99px;font-weight:600}
.good{background:var(--good-ground);color:var(--good)}
.warn{background:var(--warn-ground);color:var(--warn)}
.plain{background:var(--sunk)}
.notice{margin:16px 0;padding:8px 16px;border-radius:8px}
dl{display:grid;grid-template-columns:max-content 1fr;gap:4px 24px;margin:20px 0}
dd{margin:0}
.rows{overflow-x:auto;border:1px solid var(--line);border-radius:8px}
table{width:max-content;min-width:100%;border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}
th,td{max-width:36ch;overflow-wrap:anywhere;padding:6px 12px;border-top:1px solid var(--line);text-align:left;vertical-align:top}
thead th{border:0;background:var(--sunk);white-space:nowrap}
tbody th{width:1%;color:var(--muted);font-weight:400;text-align:right}
tbody tr:focus-within,tbody tr:hover{background:var(--sunk)}
td a{scroll-margin:35vh;color:inherit;text-decoration:underline dotted var(--muted);text-underline-offset:3px}
td a:hover,td a:active{background:#ffdf6b;color:#1a1d29}
.number{text-align:right}
.number,.whole{white-space:nowrap}
.card{display:none}
.card:target{display:block;position:fixed;inset:auto 0 0;max-width:760px;max-height:45vh;margin:auto;padding:16px 20px;overflow:auto;border:1px solid var(--line);border-bottom:0;border-radius:12px 12px 0 0;outline:0;background:var(--ground);box-shadow:0 0 32px #0004}
.card p{margin:4px 0;max-width:none}
.close{float:right;margin-left:16px}
blockquote{margin:8px 0;padding:10px 14px;border-radius:8px;background:var(--sunk);white-space:pre-line;overflow-wrap:anywhere;font-size:14px}
mark{padding:1px 2px;border-radius:3px;background:#ffdf6b;color:#1a1d29}
@media print{main{padding:0}.card:target{display:none}td a{text-decoration:none}}
`;
