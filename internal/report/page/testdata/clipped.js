// Opens every fold, and lists what a reader could not see whole.
function (smallestPlotText) {
  document.querySelectorAll('details').forEach(fold => fold.open = true)
  const faults = [], fault = (what, e) => faults.push(what + ': ' + e.textContent.trim().slice(0, 70))
  const shown = selector => [...document.querySelectorAll(selector)].filter(e => e.checkVisibility())

  for (const e of shown('html, nav, .table, td, th, p, li, pre, summary, .trace *')) {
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
  if (!texts.length) faults.push('no plot has any text')
  return faults
}
