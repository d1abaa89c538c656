/** One of the phrases of `languages/`, with values for its placeholders. The build writes it in place of the call. */
declare function phrase(key: string, values?: Record<string, unknown>): string;
