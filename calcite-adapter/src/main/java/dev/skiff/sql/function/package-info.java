/**
 * What SQL does with single values: the rules of types, casts, and every scalar function and operator.
 *
 * <p>A function is a constant of one of the family enums, which holds its {@link dev.skiff.sql.function.core.Declaration}
 * and picks a kernel for the types of a call. Only the kernels that a query uses are ever linked. The frequent ones
 * are loops over arrays; the rest are written a row at a time. No kernel fails because of what a NULL row holds.
 */
package dev.skiff.sql.function;
