/** True in an HTML file, which has no other file of the site beside it. */
export const isStandalone = 'standalone' in document.documentElement.dataset;
