/**
 * The relational algorithms, on batches. An operator knows nothing of plans or of where its input comes from; those
 * that hold rows spill them when the memory budget runs out.
 */
package dev.skiff.sql.operator;
