// Opens every fold, and lists what a reader could not see whole.
function (smallestPlotText, medium) {
  const faults = [], fault = (what, e) => faults.push(what + ': ' + e.textContent.trim().slice(0, 70))
  const shown = selector => [...document.querySelectorAll(selector)].filter(e => e.checkVisibility())
  const phone = innerWidth < 640, projector = medium == 'screen' && !phone

  const blocks = shown('h2, h3, h4, h5, p, li, dt, pre, table, summary, svg')
  blocks.forEach((e, i) => {
    if (/^H/.test(e.tagName) && (!blocks[i + 1] || /^H/.test(blocks[i + 1].tagName) && blocks[i + 1].tagName <= e.tagName)) fault('heads nothing', e)
  })
  document.querySelectorAll('details').forEach(fold => fold.open = true)

  for (const e of shown('p, li')) {
    if (e.innerText.includes('`')) fault('has a raw backtick', e)
  }
  for (const e of shown('code')) {
    const style = getComputedStyle(e), size = parseFloat(style.fontSize), listing = e.parentNode.tagName == 'PRE'
    if (medium == 'print' && size < 8 * 96 / 72 || projector && listing && size < 18) fault(size + ' px is too small', e)
    if (phone && listing && (style.whiteSpace != 'pre' || getComputedStyle(e.parentNode).overflowX != 'auto')) fault('wraps', e)
  }
  const room = innerHeight - document.querySelector('nav').offsetHeight
  for (const e of shown('figure svg')) {
    if (projector && e.getBoundingClientRect().height > room) fault('is taller than the screen', e.closest('figure'))
  }
  for (const e of shown((phone ? '' : 'pre, ') + 'html, nav, .table, td, th, p, li, summary, .trace *')) {
    if (e.clientWidth && e.scrollWidth > e.clientWidth + 1) fault('overflows its ' + e.tagName, e)
  }
  const texts = shown('svg text')
  for (const text of texts) {
    const box = text.getBoundingClientRect(), frame = text.closest('svg').getBoundingClientRect()
    if (box.left < frame.left - 1 || box.right > frame.right + 1 || box.top < frame.top - 2 || box.bottom > frame.bottom + 2) {
      fault('leaves its plot', text)
    }
    const {a, b} = text.getScreenCTM(), size = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b)
    if (size < smallestPlotText) fault(size.toFixed(1) + ' px is too small', text)
  }
  if (!texts.length && !shown('.strip i').length) faults.push('no plot has any text')
  return faults
}
