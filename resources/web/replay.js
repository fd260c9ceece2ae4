// The run, beat by beat, as Python recorded and worded it.

const PLAY = "M5 3l8 5-8 5z", HOLD = "M4.5 3.5h2v9h-2zM9.5 3.5h2v9h-2z";

class Replay {
  isOpen = false;
  #at = 0;
  #timer = 0;

  constructor(page, view, opening) {
    Object.assign(this, { page, view, opening, ...page.replay });
    byId("curve").setAttribute("points", this.curve.join(" "));
    byId("position").max = this.beats.length - 1;
    byId("watch").hidden = false;
    byId("watch").lastChild.textContent = this.title;
    byId("watch").onclick = () => this.#open();
    byId("leave").onclick = () => this.close();
    byId("back").onclick = () => this.step(-1);
    byId("forward").onclick = () => this.step(1);
    byId("position").oninput = (event) => this.#go(Number(event.target.value), false);
    byId("play").onclick = () => this.#go(this.#at === this.beats.length - 1 ? 0 : this.#at, !this.#timer);
    byId("replay").onkeydown = (event) => {
      const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (direction && event.target !== byId("position")) this.step(direction);
    };
  }

  step(direction) {
    this.#go(clamp(this.#at + direction, 0, this.beats.length - 1), false);
  }

  close() {
    clearTimeout(this.#timer);
    this.#setOpen(false);
    this.view.ringed = [];
    this.view.show(this.page.map);
    byId("headline").textContent = this.page.headline;
    byId("caption").textContent = this.page.caption;
    byId("watch").focus();
  }

  #open() {
    this.opening();
    this.#setOpen(true);
    byId("caption").textContent = this.caption;
    this.view.camera.fit(false);
    this.#go(0, true);
    byId("play").focus();
  }

  #setOpen(isOpen) {
    this.isOpen = byId("watch").hidden = isOpen;
    byId("replay").hidden = !isOpen;
    document.body.classList.toggle("replaying", isOpen);
  }

  #go(at, plays) {
    const beat = this.beats[(this.#at = at)], goesOn = plays && at < this.beats.length - 1;
    clearTimeout(this.#timer);
    this.#timer = goesOn ? setTimeout(() => this.#go(at + 1, true), 1000 * beat.seconds) : 0;
    this.view.show({ ...this.maps[beat.map], ...this.colours[beat.colours] });
    this.view.ringed = beat.visited;
    for (const part of ["headline", "when", "sentence"]) byId(part).textContent = beat[part];
    byId("working").textContent = [beat.working, beat.note].filter(Boolean).join("\n");
    byId("so-far").setAttribute("points", this.curve.slice(0, at + 1).join(" "));
    Object.assign(byId("position"), { value: at, ariaValueText: `Step ${at + 1} of ${this.beats.length}, ${beat.headline}` });
    byId("play").ariaLabel = goesOn ? "Pause" : "Play";
    byId("play").querySelector("path").setAttribute("d", goesOn ? HOLD : PLAY);
  }
}
