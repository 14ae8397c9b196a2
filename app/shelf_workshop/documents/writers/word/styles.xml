<?xml version="1.0" encoding="UTF-8"?>
<!-- Styles refer to one another by name, and get their ids as they are put in a file.
     Arial has a twin of the same widths in LibreOffice, so both programs break pages alike. -->
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:docDefaults>
    <w:rPrDefault><w:rPr>
      <w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:cs="Arial"/><w:sz w:val="20"/><w:lang w:val="en-GB"/>
    </w:rPr></w:rPrDefault>
    <w:pPrDefault/>
  </w:docDefaults>
  <w:style w:type="paragraph" w:default="1">
    <w:name w:val="Normal"/><w:qFormat/>
    <w:pPr><w:widowControl/><w:spacing w:after="100" w:line="250" w:lineRule="auto"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph">
    <w:name w:val="Body Text"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:after="120"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph">
    <w:name w:val="Title"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:spacing w:after="60" w:line="240" w:lineRule="auto"/><w:jc w:val="left"/></w:pPr>
    <w:rPr><w:b/><w:color w:val="123A5C"/><w:sz w:val="32"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph">
    <w:name w:val="Subtitle"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:after="100"/><w:jc w:val="left"/></w:pPr>
    <w:rPr><w:color w:val="4D5A68"/><w:sz w:val="22"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1">
    <w:name w:val="Notice"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:before="0" w:after="50"/></w:pPr>
    <w:rPr><w:b/><w:sz w:val="18"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph">
    <w:name w:val="heading 1"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:keepLines/><w:spacing w:before="260" w:after="80"/><w:jc w:val="left"/><w:outlineLvl w:val="0"/></w:pPr>
    <w:rPr><w:b/><w:color w:val="123A5C"/><w:sz w:val="26"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph">
    <w:name w:val="heading 2"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:keepLines/><w:spacing w:before="180" w:after="60"/><w:jc w:val="left"/><w:outlineLvl w:val="1"/></w:pPr>
    <w:rPr><w:b/><w:color w:val="123A5C"/><w:sz w:val="22"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph">
    <w:name w:val="TOC Heading"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/>
    <w:pPr><w:keepNext/><w:spacing w:before="180" w:after="60"/></w:pPr>
    <w:rPr><w:b/><w:color w:val="123A5C"/><w:sz w:val="22"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph">
    <w:name w:val="toc 1"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/>
    <w:pPr>
      <w:pBdr>
        <w:bottom w:val="single" w:sz="2" w:space="1" w:color="DDE3E9"/>
        <w:between w:val="single" w:sz="2" w:space="1" w:color="DDE3E9"/>
      </w:pBdr>
      <w:spacing w:before="0" w:after="100"/><w:contextualSpacing/><w:jc w:val="left"/>
    </w:pPr>
  </w:style>
  <w:style w:type="paragraph">
    <w:name w:val="List Bullet"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:after="50"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph">
    <w:name w:val="caption"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:keepLines/><w:spacing w:before="160" w:after="60" w:line="240" w:lineRule="auto"/><w:jc w:val="left"/></w:pPr>
    <w:rPr><w:b/><w:color w:val="123A5C"/><w:sz w:val="18"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1">
    <w:name w:val="Picture"/><w:basedOn w:val="Normal"/>
    <w:pPr><w:spacing w:before="0" w:after="60" w:line="240" w:lineRule="auto"/><w:ind w:left="0" w:right="0" w:firstLine="0"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1">
    <w:name w:val="Exhibit Note"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepLines/><w:spacing w:before="50" w:after="130" w:line="240" w:lineRule="auto"/><w:ind w:left="0" w:right="0" w:firstLine="0"/></w:pPr>
    <w:rPr><w:color w:val="4D5A68"/><w:sz w:val="16"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1">
    <w:name w:val="Table Text"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:snapToGrid w:val="0"/><w:spacing w:before="20" w:after="20" w:line="240" w:lineRule="auto"/><w:ind w:left="0" w:right="0" w:firstLine="0"/><w:jc w:val="left"/></w:pPr>
    <w:rPr><w:sz w:val="17"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1">
    <w:name w:val="Table Heading"/><w:basedOn w:val="Table Text"/><w:qFormat/>
    <w:rPr><w:b/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1">
    <w:name w:val="Table Subheading"/><w:basedOn w:val="Table Text"/><w:qFormat/>
    <w:rPr><w:b/><w:color w:val="123A5C"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph">
    <w:name w:val="footer"/><w:basedOn w:val="Normal"/>
    <w:pPr><w:spacing w:after="0"/><w:jc w:val="right"/></w:pPr>
    <w:rPr><w:color w:val="4D5A68"/><w:sz w:val="16"/></w:rPr>
  </w:style>
  <w:style w:type="character">
    <w:name w:val="Strong"/><w:qFormat/>
    <w:rPr><w:b/></w:rPr>
  </w:style>
  <w:style w:type="table" w:default="1">
    <w:name w:val="Normal Table"/><w:semiHidden/>
    <w:tblPr><w:tblInd w:w="0" w:type="dxa"/><w:tblCellMar><w:left w:w="108" w:type="dxa"/><w:right w:w="108" w:type="dxa"/></w:tblCellMar></w:tblPr>
  </w:style>
  <w:style w:type="table" w:customStyle="1">
    <w:name w:val="Ruled Table"/><w:basedOn w:val="Normal Table"/>
    <w:tblPr><w:tblBorders>
      <w:top w:val="single" w:sz="6" w:space="0" w:color="6B7785"/>
      <w:bottom w:val="single" w:sz="6" w:space="0" w:color="6B7785"/>
      <w:insideH w:val="single" w:sz="2" w:space="0" w:color="CFD6DD"/>
    </w:tblBorders></w:tblPr>
    <w:tblStylePr w:type="firstRow"><w:tcPr><w:tcBorders>
      <w:bottom w:val="single" w:sz="4" w:space="0" w:color="6B7785"/>
    </w:tcBorders></w:tcPr></w:tblStylePr>
  </w:style>
</w:styles>
