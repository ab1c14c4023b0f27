/** Who can open a URL: only this machine, only its network, or anyone. */
export type Reachability = 'machine' | 'network' | 'internet';

// These match `URL.hostname`, which is lowercase and has IP addresses in canonical form.
const LOOPBACK_HOSTS = [/(^|\.)localhost\.?$/, /^(127|0)(\.\d+){3}$/, /^\[::1?\]$/, /^\[::ffff:7f\w\w:\w+\]$/];
const PRIVATE_HOSTS = [
  // RFC 1918, link-local, and the shared address space of RFC 6598, which VPNs use.
  /^(10\.\d+|172\.(1[6-9]|2\d|3[01])|192\.168|169\.254|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(\.\d+){2}$/,
  // Unique local and link-local IPv6.
  /^\[(f[cd]\w\w|fe[89ab]\w):/,
  // Single-label names, and domains that public DNS does not resolve.
  /^[^.:]+$/,
  /\.(local|internal|test|home\.arpa)\.?$/,
];

export function classifyReachability({ protocol, hostname }: Pick<URL, 'protocol' | 'hostname'>): Reachability {
  if (!protocol.startsWith('http') || LOOPBACK_HOSTS.some((pattern) => pattern.test(hostname))) return 'machine';
  return PRIVATE_HOSTS.some((pattern) => pattern.test(hostname)) ? 'network' : 'internet';
}
