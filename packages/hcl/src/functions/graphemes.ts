let segmenter: Intl.Segmenter | undefined;

/** Between two ASCII characters there is always a boundary, but for CRLF. Short pieces keep the segmenter linear. */
const SURE_BOUNDARY = /(?<=\p{ASCII})(?=\p{ASCII})(?!(?<=\r)\n)/u;

/** Terraform follows Unicode 15.0, which does not yet join Indic consonants. The two vowels are marks in all but name. */
const CONJUNCT = /(?<=[\p{M}\u200D])(?=\p{Lo})(?![\u0E33\u0EB3])/u;

/** The characters of a text as Terraform counts them. */
export function graphemes(text: string): string[] {
  if (/^[\t\n -~]*$/.test(text)) return text.split("");
  segmenter ??= new Intl.Segmenter("en");
  return text.split(SURE_BOUNDARY).flatMap((piece) => {
    if (piece.length === 1) return piece;
    return Array.from(segmenter!.segment(piece), ({ segment }) => segment.split(CONJUNCT)).flat();
  });
}
