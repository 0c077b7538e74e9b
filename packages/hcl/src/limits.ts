/** Bounds that turn a runaway input into a quick, clear error. Each is far above real use. */
export const limits = {
  /** Characters in one source file or template. */
  fileSize: 64 * 1024 * 1024,
  /** Levels of brackets, blocks, operators and attribute steps around any one point of a file. */
  nesting: 400,
  /** Module calls inside one another. */
  moduleDepth: 64,
  /** Elements that `range` gives. This one is Terraform's own. */
  range: 1024,
  /** Combinations that `setproduct` gives, and instances that `count` makes. */
  expansion: 1_000_000,
  /** Characters that `indent` or a `format` width or precision adds. */
  padding: 1_000_000,
  /** `templatefile` and `templatestring` calls inside one another. */
  templateDepth: 64,
} as const;
