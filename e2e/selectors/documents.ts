export const HTML_PAGE = `<!doctype html>
<html lang="en-GB"><head><title>Chandlery</title><link rel="next" href="/2"></head>
<body class="shop wide">
<header id="top"><h1>Ropes <small>and</small> blocks</h1>
  <nav><a href="/a" rel="Next">A</a><a name="b">B</a><a href="https://x.example/c.PDF" hreflang="en-US">C</a></nav>
</header>
<main>
  <ul id="goods" data-State="Open">
    <li class="item first" data-id="1" data-for="top"><b>Shackle</b> <span class="price">4.50</span></li>
    <li class="item  sale" data-id="2"><b>Cleat</b><!-- split --> <span class="price">12</span> <i>new</i></li>
    <li class="ad" data-id=""></li>
    <li class="item&#9;sale" data-id="3" lang="de"><b>Öse</b> <span class="price"> -3 </span>
      <ul><li class="item" data-id="3a">Inner <b>one</b></li><li> </li></ul></li>
    <li class="md:wide w-1/2 a&nbsp;b" id="1st" title='say "hi" (twice)'>One<!-- c -->Two</li>
  </ul>
  <table id="rates"><caption>Rates</caption>
    <thead><tr><th>Port</th><th>Fee</th></tr></thead>
    <tr class="group"><td colspan="2">North</td></tr>
    <tr><td>Oban</td><td>10</td></tr><tr><td>Wick</td><td></td></tr>
    <tr class="group"><td colspan="2">South</td></tr>
    <tr><td>Looe</td><td>0</td></tr><tr><td>Rye</td><td>1e3</td></tr>
  </table>
  <dl><dt>Sum</dt><dd>19.50</dd><dt>Tax</dt><dd>3.9</dd><dd>due</dd></dl>
  <div><div><p>Deep <em>text</em></p><div><p>Deeper</p></div></div><p></p><o:p>Office</o:p></div>
  <form><fieldset disabled><legend><input name="free"></legend><input name="locked"></fieldset>
    <input type="CheckBox" name="a" checked><input type="checkbox" name="b"><input type="radio" name="c" checked>
    <input name="d" required placeholder="Name"><input name="e" readonly value="x" placeholder="Town">
    <select name="f"><option>S</option><option selected>M</option><optgroup disabled><option>L</option></optgroup></select>
    <select name="g"><option>First</option><option>Second</option></select>
    <select name="h" multiple><option selected>X</option><option>Y</option><option selected>Z</option></select>
    <textarea></textarea><button disabled>Go</button></form>
  <details open><summary>More</summary></details><my-tag>Custom</my-tag>
  <svg viewBox="0 0 9 9" xmlns="http://www.w3.org/2000/svg"><linearGradient id="fade"/>
    <a xlink:href="#fade"><text>Label</text></a><foreignObject><p>Inside</p></foreignObject></svg>
  <math><mi>x</mi></math>
</main></body></html>`;

export const XML_FEED = `<?xml version="1.0"?>
<Feed xmlns:m="urn:media" xmlns:dc="urn:other" xml:lang="en-GB" Version="2">
  <Item id="a" m:size="3"><Title>One</Title><title>lower</title><m:thumb url="1.png"/><dc:date>2027</dc:date></Item>
  <Item id="b" xml:lang="fr"><Title><![CDATA[Two <b>]]></Title><price>2.50</price><price/></Item>
  <entry xmlns="urn:atom" kind="x"><title>Three</title><link href="/3"/><plain xmlns=""><title>Four</title></plain></entry>
  <box xmlns:m="urn:elsewhere"><m:thumb url="2.png"/><x:thumb xmlns:x="urn:media" url="3.png"/></box>
</Feed>`;

/** `dc` differs from the document's on purpose. */
export const NAMESPACES = {
  a: 'urn:atom',
  m: 'urn:media',
  dc: 'urn:dublin',
  o: 'urn:other',
  svg: 'http://www.w3.org/2000/svg',
  h: 'http://www.w3.org/1999/xhtml',
  xlink: 'http://www.w3.org/1999/xlink',
  xml: 'http://www.w3.org/XML/1998/namespace',
};
