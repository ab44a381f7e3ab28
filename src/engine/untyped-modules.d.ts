declare module 'html-encoding-sniffer' {
  export default function sniffEncoding(
    bytes: Uint8Array,
    options?: { xml?: boolean; transportLayerEncodingLabel?: string; defaultEncoding?: string },
  ): string;
}

declare module 'pdfjs-dist/legacy/build/pdf.worker.mjs';

// Its published types bring in those of Node and the DOM, which the engine must compile without.
declare module 'papaparse' {
  const Papa: {
    parse(
      text: string,
      options: { delimiter: string; newline: string; preview?: number; fastMode?: boolean },
    ): { data: string[][]; errors: { row: number }[] };
  };
  export default Papa;
}
