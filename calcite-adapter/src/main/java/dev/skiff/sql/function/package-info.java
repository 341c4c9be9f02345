/**
 * What SQL does with single values: the rules of types, casts, and every scalar function and operator.
 *
 * <p>A function is a constant of one of the family enums, which holds its {@code Declaration} and picks a kernel for
 * the types of a call. Only the kernels that a query uses are ever linked. The frequent ones are loops over arrays; the
 * rest are written a row at a time. No kernel fails because of what a NULL row holds. Read in this order:
 *
 * <ol>
 *   <li>{@code core}: what a function is made of, and the rules of types.
 *   <li>This package: {@code FunctionCatalog}, which finds a function by name, and the families that take any type.
 *   <li>{@code cast} and {@code compare}, which also serve every type.
 *   <li>{@code number}, {@code text}, {@code time}, {@code nested} and {@code json}: the families of one kind of value
 *       each, in any order.
 *   <li>{@code records}: typed values from JSON and CSV text.
 * </ol>
 */
package dev.skiff.sql.function;
