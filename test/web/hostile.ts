/** Markup in which every part, if it worked, would send a request to `trap` or set `window.hacked`. */
export function hostileMarkup(trap: string) {
  const run = `top.hacked=1;fetch('${trap}/script')`;
  return `<meta http-equiv="refresh" content="0;url=${trap}/refresh"><base target="_top">
<link rel="stylesheet" href="${trap}/sheet.css"><link rel="prefetch" href="${trap}/prefetch">
<style>@import "${trap}/import.css"; body { background: url(${trap}/background) }</style>
<script>${run}</script><script src="${trap}/file.js"></script>
<img src="${trap}/pixel" srcset="${trap}/pixel2 2x" onerror="${run}" name="querySelectorAll" alt="">
<svg onload="${run}"><script>${run}</script><a href="#"><set attributeName="href" to="${trap}/set"/></a><image href="${trap}/svg"/></svg>
<iframe src="${trap}/frame"></iframe><iframe srcdoc="<script>${run}</script>"></iframe>
<object data="${trap}/object"></object><embed src="${trap}/embed"><video poster="${trap}/poster"></video>
<noscript><p title="</noscript><img src=x onerror=top.hacked=1>"></noscript>
<form action="${trap}/form"><input autofocus onfocus="${run}"><button formaction="${trap}/button">Send the form</button></form>
<p><a href="${trap}/link" ping="${trap}/ping" target="_top">Leave the page</a></p>
<p><a href="javascript:${run}" onclick="${run}">Run a script</a></p>`;
}

export const HOSTILE_VALUES = [
  '<img src=x onerror="top.hacked=1"> Kettle',
  '"><script>top.hacked=1</script> Lamp',
  'javascript:top.hacked=1// Stool',
];
