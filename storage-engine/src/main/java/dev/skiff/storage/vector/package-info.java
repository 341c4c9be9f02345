/**
 * Columns in memory: the one form that data has from a file's page to the result set, and back.
 *
 * <p><b>Ownership.</b> A vector never changes once it is made. Whoever makes one gives up the arrays inside it, so
 * anyone may keep a vector, share it between threads or put it in several batches, and nothing is closed or copied
 * defensively. Accessors hand out the arrays for tight loops; writing to them is a bug.
 *
 * <p><b>Layout.</b> As in Arrow: row 0 is at index 0, validity is one bit a row with 1 for a value, and strings are UTF-8
 * bytes with offsets. An array may be longer than its vector needs. What a NULL row or a bit past the end holds is
 * unspecified, but offsets always ascend and dictionary ids are always in range.
 */
package dev.skiff.storage.vector;
