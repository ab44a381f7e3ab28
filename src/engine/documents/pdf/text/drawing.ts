/** Follows a page's drawing operators, and notes where its glyphs, lines and shapes end up as it is shown. */
import { apply, between, cut, IDENTITY, type Matrix, multiply, type Rect } from './geometry.ts';
import { fontFrom, type Glyph, NEW_TEXT_STATE, showText, type ShownGlyph, type TextState } from './glyphs.ts';
import { type Ink, tracePath } from './paths.ts';
import type { PdfJs } from '../pdfjs.ts';

export interface Drawing extends Ink {
  width: number;
  height: number;
  glyphs: Glyph[];
  /** Each with the number of glyphs that were drawn before it. */
  pictures: (Rect & { glyphsBelow: number })[];
}

interface State extends TextState {
  transform: Matrix;
  fill: string;
  /** Lines and shapes outside it are not seen. Only its bounds are followed. */
  clip: Rect;
}

/** A picture fills the unit square, so a space in which that is this many square points is set up for one. */
const MIN_PICTURE_AREA = 2000;

const UNPAINTED_MODES = [3, 7];

const asMatrix = (values: unknown): Matrix => Array.from(values as number[]) as unknown as Matrix;

class Pen {
  state: State;
  readonly #saved: State[] = [];
  /** The start of the present line of text. */
  #line = IDENTITY;
  #text = IDENTITY;
  #clipping = false;

  constructor(
    readonly drawing: Drawing,
    transform: Matrix,
  ) {
    const clip = between(0, 0, drawing.width, drawing.height);
    this.state = { ...NEW_TEXT_STATE, transform, fill: '#000000', clip };
  }

  save(): void {
    this.#saved.push({ ...this.state });
  }

  restore(): void {
    this.state = this.#saved.pop() ?? this.state;
  }

  transform(matrix: Matrix): void {
    const transform = (this.state.transform = multiply(this.state.transform, matrix));
    const [a, b, c, d] = transform;
    // Some writers follow the matrix of a picture with one that changes nothing.
    const isIdle = matrix.every((value, index) => value === IDENTITY[index]);
    if (isIdle || Math.abs(a * d - b * c) < MIN_PICTURE_AREA) return;
    const place = between(...apply(transform, 0, 0), ...apply(transform, 1, 1));
    this.drawing.pictures.push({ ...place, glyphsBelow: this.drawing.glyphs.length });
  }

  startLine(matrix: Matrix): void {
    this.#line = this.#text = matrix;
  }

  moveLine(x: number, y: number): void {
    this.startLine(multiply(this.#line, [1, 0, 0, 1, x, y]));
  }

  show(shown: ShownGlyph[]): void {
    const { width, height, glyphs } = this.drawing;
    const matrix = multiply(this.state.transform, this.#text);
    const [x, y] = showText(shown, this.state, matrix, (glyph) => {
      if (glyph.right > 0 && glyph.left < width && glyph.bottom > 0 && glyph.top < height) glyphs.push(glyph);
    });
    this.#text = multiply(this.#text, [1, 0, 0, 1, x, y]);
  }

  clipToNextPath(): void {
    this.#clipping = true;
  }

  path(paint: string, steps: ArrayLike<number> | null, bounds: ArrayLike<number> | null): void {
    const { transform, fill, clip } = this.state;
    const filled = /fill/i.test(paint) ? fill : undefined;
    if (steps)
      tracePath(steps, { transform, clip, fill: filled, stroke: /stroke/i.test(paint) }, this.drawing);
    if (this.#clipping && bounds) {
      const next = between(
        ...apply(transform, bounds[0]!, bounds[1]!),
        ...apply(transform, bounds[2]!, bounds[3]!),
      );
      this.state.clip = cut(next, clip);
    }
    this.#clipping = false;
  }
}

export function interpret(
  { fnArray, argsArray }: { fnArray: number[]; argsArray: unknown[] },
  codes: PdfJs['OPS'],
  fonts: ReadonlyMap<string, unknown>,
  { width, height, transform }: { width: number; height: number; transform: number[] },
): Drawing {
  const drawing: Drawing = { width, height, glyphs: [], strokes: [], fills: [], figures: [], pictures: [] };
  const names = new Map(Object.entries(codes).map(([name, code]) => [code, name]));
  const pen = new Pen(drawing, asMatrix(transform));
  const initial = { ...pen.state };
  const setFont = ([name, size]: unknown[]): void => {
    pen.state.font = fontFrom(fonts.get(name as string));
    pen.state.size = size as number;
  };
  for (const [index, code] of fnArray.entries()) {
    const args = (argsArray[index] ?? []) as unknown[];
    const [x, y] = args as [number, number];
    switch (code) {
      case codes.save:
        pen.save();
        break;
      case codes.restore:
      case codes.paintFormXObjectEnd:
        pen.restore();
        break;
      case codes.paintFormXObjectBegin:
        pen.save();
        if (args[0]) pen.transform(asMatrix(args[0]));
        break;
      case codes.beginAnnotation:
        pen.state = { ...initial };
        pen.transform(multiply(asMatrix(args[2]), asMatrix(args[3])));
        break;
      case codes.transform:
        pen.transform(asMatrix(args));
        break;
      case codes.setFillRGBColor:
        pen.state.fill = args[0] as string;
        break;
      case codes.clip:
      case codes.eoClip:
        pen.clipToNextPath();
        break;
      case codes.constructPath:
        pen.path(names.get(x)!, (args[1] as [Float32Array | null])[0], args[2] as Float32Array | null);
        break;
      case codes.beginText:
        pen.startLine(IDENTITY);
        break;
      case codes.setTextMatrix:
        pen.startLine(asMatrix(args[0]));
        break;
      case codes.setLeadingMoveText:
        pen.state.leading = -y;
        pen.moveLine(x, y);
        break;
      case codes.moveText:
        pen.moveLine(x, y);
        break;
      case codes.nextLine:
        pen.moveLine(0, -pen.state.leading);
        break;
      case codes.setLeading:
        pen.state.leading = x;
        break;
      case codes.setCharSpacing:
        pen.state.charSpacing = x;
        break;
      case codes.setWordSpacing:
        pen.state.wordSpacing = x;
        break;
      case codes.setHScale:
        pen.state.stretch = x / 100;
        break;
      case codes.setTextRise:
        pen.state.rise = x;
        break;
      case codes.setFont:
        setFont(args);
        break;
      case codes.setGState:
        for (const [key, value] of args[0] as [string, unknown][]) {
          if (key === 'Font') setFont(value as unknown[]);
          if (key === 'ca') pen.state.isTransparent = value === 0;
        }
        break;
      case codes.setTextRenderingMode:
        pen.state.isUnpainted = UNPAINTED_MODES.includes(x);
        break;
      case codes.showText:
        pen.show(args[0] as ShownGlyph[]);
    }
  }
  return drawing;
}
