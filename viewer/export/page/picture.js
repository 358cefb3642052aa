// One step's memory in a box that scrolls: the wide drawing or the narrow one, as large as suits the box and the type.
class Picture {
  constructor(element, box) {
    Object.assign(this, {element, box});
    element.classList.add("picture");
    element.innerHTML = `<svg class="heading" aria-hidden="true"></svg><svg class="drawing" role="img"></svg>`;
    [this.heading, this.drawing] = element.children;
    this.drawing.setAttribute("aria-label", "Host and device memory. In a run, the button 'As text' gives it in words.");
  }

  // `tallest` is the height that should fit if it can, so that the size holds from step to step.
  show(run, step, tallest) {
    const {box, heading, drawing} = this;
    const isWide = box.clientWidth >= 640 * unit();
    const layout = this.layout = isWide ? step.wide : step.narrow;
    const header = isWide ? run.header : 0;
    const wanted = isWide ? Math.max(box.clientHeight / (tallest + header), unit()) : 1.2 * unit();
    const scale = Math.min(box.clientWidth / layout.width, wanted);
    const room = Math.floor(box.clientHeight / scale - header) - 1;
    const paint = (svg, top, height, runs) => {
      svg.setAttribute("viewBox", `0 ${top} ${layout.width} ${height}`);
      Object.assign(svg.style, {width: layout.width * scale + "px", height: height * scale + "px"});
      svg.innerHTML = joined(run.pieces, runs);
    };
    paint(heading, 0, header, layout.heading ?? []);
    paint(drawing, layout.top, Math.max(layout.height, room), layout.drawing);
    // All of the news if there is room, and the heart of it in any case.
    for (const [top, bottom] of layout.news) {
      const seen = layout.top + box.scrollTop / scale;
      if (bottom <= top || (top >= seen && bottom <= seen + room)) continue;
      box.scrollTop = ((bottom - top > room ? (top + bottom - room) / 2 : top < seen ? top : bottom - room) - layout.top) * scale;
    }
  }
}
