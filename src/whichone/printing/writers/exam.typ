// How a PDF is typeset. The document comes in as JSON, so none of its text is ever taken for markup or code.
// pdf_tags.py reads the headings, quotations and lists that are made here.
#let data = json(bytes(sys.inputs.document))
#let grey = luma(68)

#set document(title: data.running_title, keywords: data.layout, date: none)
#let typefaces = (
  "Libertinus Serif", "WenQuanYi Micro Hei", "Noto Naskh Arabic", "Noto Serif Hebrew", "Noto Serif Devanagari",
  "Noto Serif Bengali", "Noto Serif Tamil", "Noto Serif Thai",
)
#set text(font: typefaces, size: 12pt, lang: "en", ligatures: false)
#set text(top-edge: 0.66em)  // The same in every typeface, so that an option stays level with its letter.
#set par(leading: 0.6em, spacing: 0.6em)
#set enum(body-indent: 0pt, number-align: start + top, spacing: 0.75em)
#set page(width: data.width * 1mm, height: data.height * 1mm, margin: 22mm, footer: context {
  set text(size: 9pt, fill: grey)
  data.running_title
  h(1fr)
  [Page #counter(page).display() of #counter(page).final().first()]
})

#show heading.where(level: 1): it => align(center, block(below: 0.6em, text(size: 19pt, it.body)))
#show heading.where(level: 2): it => block(
  above: 1.8em, below: 0.8em, width: 100%, inset: (bottom: 4pt), stroke: (bottom: 0.5pt + luma(119)), sticky: true,
  text(size: 13pt, it.body),
)
#show quote: it => block(above: 1.3em, below: 0.6em, it.body)
// A web address or a long blank may break anywhere, rather than run off the page.
#show regex("[\p{Latin}\p{Cyrillic}\p{Greek}!-~\u{a0}…—]{36,}"): it => it.text.clusters().join(box())

// A figure is only a tag here: the one that can carry a text of its own.
#show figure: it => it.body

#let styled = (bold: strong, italic: emph, underline: underline)
#let inline(line) = {
  let body = for (piece, styles) in line.pieces { styles.fold(piece, (inner, style) => styled.at(style)(inner)) }
  if line.spelling == none { body } else { figure(alt: line.spelling, body) }
}

// An empty paragraph would take no room and leave no tag.
#let paragraphs(part) = if part.role == "table" {
  block(spacing: 1em, table(columns: part.rows.first().len(), stroke: 0.5pt, ..part.rows.flatten().map(inline)))
} else {
  for line in part.lines { par(if line.pieces == () { "\u{a0}" } else { inline(line) }) }
}

#let question(stem, under) = enum(numbering: _ => box(width: 2.6em, strong(stem.label + ".")), enum.item({
  let options = under.filter(part => part.role == "option")
  paragraphs(stem)
  for part in under.filter(part => part.role != "option") {
    if options == () and part.role == "note" { text(size: 10.5pt, fill: grey, paragraphs(part)) } else { paragraphs(part) }
  }
  if options != () {
    v(0.85em, weak: true)
    enum(numbering: place => box(width: 1.6em, options.at(place - 1).label + "."), ..options.map(paragraphs))
  }
}))

#for (part, under, is-tall) in data.units {
  if part.role == "title" {
    heading(level: 1, inline(part.lines.first()))
  } else if part.role == "subtitle" {
    align(center, block(below: 1.4em, text(size: 13pt, paragraphs(part))))
  } else if part.role == "text" {
    block(above: 2em, below: 1.4em, paragraphs(part))
  } else if part.role == "heading" {
    heading(level: 2, inline(part.lines.first()))
  } else if part.role == "direction" {
    block(above: 1.5em, below: 1em, sticky: true, paragraphs(part))
  } else if part.role == "table" {
    paragraphs(part)
  } else if part.role == "line" or part.role == "passage" and part.label != "" {
    block(above: if part.role == "line" { 0.6em } else { 1.3em }, below: 0.6em, {
      place(dx: -3em, box(width: 2.2em, align(right, text(size: 10pt, part.label))))
      paragraphs(part)
    })
  } else if part.role == "passage" {
    set par(spacing: 0.95em)
    quote(block: true, paragraphs(part))
  } else {
    block(spacing: 1.4em, breakable: is-tall, question(part, under))
  }
}
