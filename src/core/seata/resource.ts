/** The database's name is the telling part of a JDBC URL. */
export const shortResource = (resourceId = '') =>
  /^jdbc:.*\/([^/?;]+)/.exec(resourceId.split('?')[0]!)?.[1] ?? resourceId;
