import { formatCount, formatDuration, formatName } from '../ui/format';

/** A refusal by the API, with its explanation as the message. Status 0 means no answer. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  /** Whether the same request may succeed later: Rejoin is down or busy, or a proxy cannot reach it. */
  get temporary(): boolean {
    return [0, 502, 503, 504].includes(this.status);
  }
}

export const unanswered = () => new ApiError(0, 'Rejoin does not answer. Is it still running?');

interface Problem {
  detail?: string;
  /** What the API's schema refused, with a location such as "body.for_ms". */
  errors?: { message?: string; location?: string }[];
}

/** The API names its fields, as programs need. This error names what people see on the form. */
export async function refusal(response: Response): Promise<ApiError> {
  // A proxy on the way may answer with something other than a problem document.
  const { detail, errors = [] } = (await response.json().catch(() => ({}))) as Problem;
  const causes = errors.map(({ location = '', message = '' }) => schemaSentence(location, message));
  const summary = detail ?? `Rejoin answered ${response.status} ${response.statusText}`;
  const sentences = summary === 'validation failed' && causes.length > 0 ? causes : [summary, ...causes];
  return new ApiError(response.status, sentences.map((text) => capitalised(inFormWords(text))).join('. '));
}

/** The forms' labels, for the fields whose names do not spell them. */
const labels = new Map(
  Object.entries({
    grace_ms: 'Grace period',
    token_lifetime_ms: 'Token lifetime',
    token_renew_ms: 'Token renewal',
    heartbeat_timeout_ms: 'Heartbeat timeout',
    while_away: 'While away',
    trial_ms: 'Length of the trial',
    for_ms: 'Lasts for',
    delay_ms: 'Lag delay',
    jitter_ms: 'Lag jitter',
    clean_body_days: 'Days to keep clean timelines',
    body_days: 'Days to keep other timelines',
    summary_days: 'Days to keep summaries',
    max_captures: 'Most captures',
    capture_quota_mb: 'MiB for timelines',
    filed_quota_mb: 'MiB for filed reports',
    ignore_paths: 'State paths to ignore',
    url: 'Address',
    q: 'Search',
    yaml: 'Scenario',
    '--date': 'First day',
    '--zone': 'Time zone',
    '--source': 'Into the source',
  }),
);

const label = (field: string) => `“${labels.get(field) ?? formatName(field.replace(/_ms$/, ''))}”`;

// Quoted text is matched first in both, and left alone, since it is the user's own.
const fieldThatMust = /"[^"]*"|\b[a-z]+(?:_[a-z]+)+(?=(?:(?:,| and) \w+)* must )/g;
const flag = /"[^"]*"|(, as in | with )?(--(?:date|zone|source))\b/g;

/** Puts a form's labels in place of the API's fields and the command line's flags in one of Rejoin's sentences. */
export function inFormWords(text: string): string {
  return text
    .replace(fieldThatMust, (field) => (labels.has(field) ? label(field) : field))
    .replace(flag, (whole, lead?: string, name?: string) => {
      if (!name) return whole;
      return lead ? ` under ${label(name)}${lead === ' with ' ? '' : ', as in'}` : label(name);
    });
}

const comparisons: Record<string, string> = { '<=': 'at most', '>=': 'at least', '<': 'under', '>': 'over' };

function schemaSentence(location: string, message: string): string {
  const missing = /^expected required property (\w+)/.exec(message)?.[1];
  if (missing) return `${label(missing)} is needed`;

  const field = /\.(\w+)(?:\[\d+\])*$/.exec(location)?.[1];
  if (!field) return message;

  const [, measure, sign = '', bound] =
    /^expected (number|length|array length) ([<>]=?) (\S+)$/.exec(message) ?? [];
  if (!measure) {
    const kind = /^(?:expected|invalid) (integer|number|float)$/.exec(message)?.[1];
    if (kind) return `${label(field)} must be a ${kind === 'integer' ? 'whole number' : 'number'}`;
    const choices = /^expected value to be one of "(.*)"$/.exec(message)?.[1];
    return `${label(field)} ${choices ? `must be one of ${choices}` : 'cannot be read'}`;
  }
  const must = `${label(field)} must ${measure === 'number' ? 'be' : 'have'} ${comparisons[sign] ?? sign}`;
  if (measure !== 'number')
    return `${must} ${formatCount(Number(bound), measure === 'length' ? 'character' : 'item')}`;
  return `${must} ${(field.endsWith('_ms') ? formatDuration : formatCount)(Number(bound))}`;
}

/** A first word that is a name, such as a column's or a file's, keeps its spelling. */
const capitalised = (text: string) =>
  text.replace(/^[a-z](?=[a-z']*(?:[ ,:]|$))/, (first) => first.toUpperCase());
