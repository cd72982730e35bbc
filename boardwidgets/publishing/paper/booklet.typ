// The PDF: the sheets, and then how to play. printing.py gives all content as JSON, and Typst
// never reads a string as markup, so users' text stays text.
#let data = json(bytes(sys.inputs.data))
#let drawing(svg, ..size) = image(bytes(svg), format: "svg", ..size)

#set document(title: data.title, date: none)
#set page(width: data.width * 1mm, height: data.height * 1mm)
#set text(font: data.font, size: 10pt)

#for svg in data.pages {
  page(margin: 0mm, drawing(svg, width: 100%, height: 100%))
}

#set page(margin: 18mm)
#show heading: set text(size: 12pt)
#show heading: set block(above: 1.4em, below: 0.8em)
#set par(spacing: 1.05em)

#text(size: 20pt, weight: "bold", data.title + ": how to play")

#text(fill: luma(30%), data.subtitle)
#line(length: 100%, stroke: 0.6pt)

#for section in data.sections {
  if section.heading != "" { heading(section.heading) }
  for row in section.rows {
    if row.picture == none {
      par(row.text)
    } else {
      let picture = drawing(row.picture.svg, width: row.picture.width * 1mm)
      block(spacing: 0.8em, grid(columns: 2, gutter: 3mm, align: horizon, picture, row.text))
    }
  }
}
