// The PDF: the sheets, and then how to play. printing.py gives all content as JSON, and Typst
// never reads a string as markup, so users' text stays text.
#let data = json(bytes(sys.inputs.data))

#set document(title: data.title, date: none)
#set page(width: data.width * 1mm, height: data.height * 1mm)
#set text(font: data.font, size: 10pt)
#let emoji = ("Noto Color Emoji", "Apple Color Emoji", "Segoe UI Emoji", data.font)
#show regex("(.\u{fe0f}|\p{Emoji_Presentation}|\u{200d}\p{Emoji}|\u{20e3})+"): set text(font: emoji)

// An SVG, and over it the text that was lifted out. That is squeezed if its font is a wide one.
#let drawing(it) = box(width: it.width * 1mm, height: it.height * 1mm, {
  image(bytes(it.svg), format: "svg", width: 100%, height: 100%)
  for line in it.lines {
    set text(size: line.size * 1mm, weight: line.weight, fill: rgb(line.fill))
    set text(top-edge: "baseline", bottom-edge: "baseline")
    let words = context {
      let width = measure(line.text).width
      let squeeze = calc.min(1, line.room * 1mm / calc.max(width, 0.1mm))
      let set-out = scale(x: squeeze * 100%, origin: left, box(width: width + 1mm, line.text))
      place(dx: -line.anchor * squeeze * width, set-out)
    }
    let turned = rotate(line.angle * 1rad, origin: top + left, box(words))
    place(top + left, dx: line.x * 1mm, dy: line.y * 1mm, turned)
  }
})

#for sheet in data.pages { page(margin: 0mm, drawing(sheet)) }

#set page(margin: 18mm)
#show heading: set text(size: 12pt)
#show heading: set block(above: 1.4em, below: 0.8em, width: 100%)
#set par(spacing: 1.05em)
#let from-right = regex("^\P{L}*[\p{Arabic}\p{Hebrew}\p{Syriac}\p{Thaana}\p{Nko}]")
#let directed(words, body) = text(dir: if from-right in words { rtl } else { ltr }, body)

#text(size: 20pt, weight: "bold", data.title + ": how to play")

#text(fill: luma(30%), data.subtitle)
#line(length: 100%, stroke: 0.6pt)

#for section in data.sections {
  if section.heading != "" { directed(section.heading, heading(section.heading)) }
  for row in section.rows {
    let words = directed(row.text, par(row.text))
    if row.picture == none { words } else {
      block(spacing: 0.8em, grid(columns: 2, gutter: 3mm, align: horizon, drawing(row.picture), words))
    }
  }
}
