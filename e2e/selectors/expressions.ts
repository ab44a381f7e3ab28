// Several expressions stand on each line, parted by two spaces or more.
const list = (text: string) => text.trim().split(/\s{2,}|\n/);

export const HTML_CSS = list(String.raw`
  *   li   LI   .item   .ITEM   .item.sale   #goods   #GOODS   li, b, h1   my-tag   o\:p   .a   .b
  .md\:wide   .w-1\/2   #\31 st   *|li   ul li   ul > li   ul>li>b   li li b   div div p   div > div > p
  main div div div p   dt + dd   dt ~ dd   .ad ~ li   .ad + li b   .group ~ tr > td   li ~ li ~ li
  [data-id]   [DATA-ID="2"]   [data-state=Open]   [data-state=open]   [data-state=open i]   [data-id=""]
  [class~=sale]   [class~=""]   [hreflang|=en]   [href^="/"]   [href$=".pdf"]   [href$=".pdf" i]   [href*=example]
  [href^=""]   [rel=next]   [type=checkbox]   [title='say "hi" (twice)']   [*|href]   [href]   [|href]
  :root   :scope   :scope > body   :empty   li:first-child   li:last-child   :only-child   dd:first-of-type
  dd:last-of-type   :only-of-type   :first-child   :nth-child(n)   li:nth-child(2)   li:nth-child(odd)
  tr:nth-child(even)   li:nth-child(-n+2)   li:nth-child( 2n + 3 )   li:nth-last-child(2)   dd:nth-of-type(2)
  dd:nth-last-of-type(3)   :nth-child(0)   :nth-child(2 of .item)   :nth-last-child(1 of .sale, .first)
  :nth-child(odd of :not(.group))   :nth-child(1 of .md\:wide)   li:NTH-CHILD(2)   :nth-child(1 of :nth-child(2 of li))
  li:not(.item)   li:not(.ad, .sale)   b:not(li li b)   :is(dt, dd):not(:last-child)   :where(ul, dl) > :first-child
  li:has(i)   li:has(> b)   ul:has(> li > ul)   dt:has(+ dd + dd)   li:has(~ .ad)   :has(> em, > small)
  div:has(div p)   tr:not(:has(td:empty))   li:has(+ li i)   :has(~ form input:checked)
  :checked   :disabled   :enabled   :required   :optional   :read-write   input:read-only   :placeholder-shown
  :link   :any-link   :open   :lang(en)   :lang(de)   :lang(en-gb) > h1   :lang(e)
  svg   svg a   linearGradient   foreignObject > p   [viewBox]   svg text   math mi   li /* note */ > b
`);

export const XML_CSS = list(String.raw`
  Item   item   Title   title   thumb   *|thumb   [Version]   [version]   [size]   [*|size]   entry > title
  Item:nth-of-type(2) > :first-child   :root > *   :empty   :lang(fr)   #a   Item:has(price)   [kind=X]
`);

export const BAD_CSS = list(String.raw`
  li >   li,   ,li   + li   li > > b   li:nope   li:nth-child(x)   li:not()   a < b   li)   #   .
  //li   li/b   m|thumb   [x=1]li   li:first-child(2)   :nth-child   a $b   li!   @a   li:nth-of-type(1 of b)
`);

export const HTML_XPATH = list(String.raw`
  /html   body   .   ./body/main   //li   //LI   //*   //text()   //li/node()   //ul//b   //li//li   /html/body/*[2]
  //li[1]   (//li)[1]   (//li)[last()]   //li[last()]   //li[last() - 1]   //li[position() > 3]   //li[0]   //li[1.5]
  //li[position() < 3][last()]   //li[position() mod 2 = 0]   //li[@data-id][3]   //li[3][@class='ad']   //li[number(@data-id)]
  //b/..   //b/parent::li   //em/ancestor::*   //em/ancestor::div[1]   //em/ancestor::*[last()]   //p/ancestor-or-self::*[2]
  (//em/ancestor::*)[1]   //dt/following-sibling::dd[1]   //dd/preceding-sibling::dt[1]   //dd/preceding-sibling::*
  //tr/preceding-sibling::tr[@class='group'][1]   //tr[@class]/following-sibling::tr[position() <= 2]/td[1]
  //tr/preceding-sibling::tr[last()]   //tr/preceding-sibling::tr[position() <= 2 and position() = last()]
  //em/following::p   //em/preceding::b[2]   //p/preceding::div   //b/following::text()[1]   //div/descendant::p[1]
  //div/descendant-or-self::div[2]   //li/self::*[b]   //li/node()[not(self::comment())][2]   //li/text()[2]
  //@data-id   //li/@*   //li/@*[2]   //@DATA-STATE   //@href/..   //@rel/ancestor::*[2]   //@rel/self::node()
  //@title/following::th   //@title/preceding::b   //@title/following-sibling::*   //@*[. = '2']   //h1 | //dt | //h1/small
  //@id | //ul   (//dt | //dd)[3]   id('goods top')   id(//@data-for)/h1   //li[b and i]   //li[i or ul]   //li[not(*)]
  //td[. = 0]   //td[. != 0]   //td[. = '']   //td[. < 5]   //td[. >= 10]   //td[5 > .]   //span[. = 4.5]   //span[. = -3]
  //td[number(.) != number(.)]   //li[@data-id = //td]   //td[. > //span]   //td[. <= //span]   //dt[. != //dt]
  //li[@class != 'ad']   //li[i = true()]   //li[i = false()]   //tr[count(td) = 2]   //tr[count(preceding-sibling::tr) = 2]
  //li[contains(concat(' ', normalize-space(@class), ' '), ' sale ')]   //a[starts-with(@href, 'http')]
  //*[text() = 'Two']   //li[. = 'OneTwo']   //b[string-length() = 3]   //b[translate(., 'CS', 'cs') = 'cleat']
  //svg   //svg:svg   //svg:linearGradient   //svg:lineargradient   //svg:*   //h:p   //a   //*[local-name() = 'svg']
  //*[name() = 'li']   //*[name() = 'o:p']   //svg:svg/@*   //@viewBox   //@viewbox   //@xlink:href   //mi   //my-tag
  //*[lang('en')]   count(//li)   count(/)   count(/..)   count(..)   sum(//li/span)   sum(//td)   string(//h1)   string(//none)
  name(//li)   local-name(//@xlink:href)   name(//@xlink:href)   namespace-uri(//li)   namespace-uri(//svg:a)   name(//text())
  normalize-space(//li[2])   substring('12345', 1.5, 2.6)   substring('12345', 0, 3)   substring('12345', 2)
  substring('12345', 0 div 0, 3)   substring('12345', -42, 1 div 0)   substring-before('a/b/c', '/')
  substring-after('a/b/c', '/')   substring-after('abc', '')   substring-before('abc', 'x')   translate('--aaa--', 'abc-a', 'ABC')
  concat(1, true(), 'x', //dt)   1 + 2 * 3   (1 + 2) * 3   7 mod -2   -7 mod 2   - - 2   2 - -1   1 div 0   -1 div 0   0 div 0   -0
  1 < 2 < 3   3 > 2 > 1   '1' = 1.0   '1' = '1.0'   'a' = true()   '' < 1   true() > false()   1 = 1 or 1 = 2 and 1 = 2
  round(2.5)   round(-2.5)   round(-0.2)   floor(-1.5)   ceiling(1.2)   number('')   number(' 7 ')   number('+7')   number('.5')
  number('5.')   number(true())   boolean('0')   boolean(0 div 0)   not(//none)   count(//div) div 3   count(//*) * 2
  //div[div]   //div[div div div]   //*[* * * > 0]   //dd[. mod 1 = .5]   //li [ 2 ] / b   child :: body
`);

export const XML_XPATH = list(String.raw`
  /Feed   /feed   Item   //Title   //title   //a:title   //entry   //a:entry/a:link/@href   //a:entry/@kind   //a:*
  //a:entry/plain/title   //m:thumb/@url   //m:*   //@m:size   //@size   //@m:*   //dc:date   //o:date   @*   //@*   //@xmlns
  //@xml:lang   //*[lang('en')]   //*[lang('FR')]   //Title[. = 'Two <b>']   //Title/text()   //price[. < 3]   //price[. = 0]
  //*[local-name() = 'thumb']   //*[name() = 'm:thumb']   //*[not(namespace-uri())]   name(//@m:size)   local-name(//@m:size)
  namespace-uri(//@m:size)   namespace-uri(//@kind)   name(/*)   string(@Version)   string(@version)   count(//node())
`);

export const BAD_XPATH = list(String.raw`
  //   //li[   //li[]   //li]   li/   //li[@a='x]   nope()   count()   count(1, 2)   concat('a')   1 +   (1   @   a b   .[1]
  sideways::li   //q:li   //li[q:b]   //@q:a   li.item>   #goods   //li/count(b)   1 | 2   'a'/b   count('a')   lower-case('A')
`);
