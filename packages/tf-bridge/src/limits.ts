/** The largest state or encoded value, in bytes. It is the plugin protocol's own limit for a message. */
export const MAX_SIZE = 256 * 2 ** 20;

export const SIZE_LIMIT = "the limit of 256 MiB";
