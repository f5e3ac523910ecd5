/** What a colour means. `bad` is kept for what is wrong. */
export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad';
