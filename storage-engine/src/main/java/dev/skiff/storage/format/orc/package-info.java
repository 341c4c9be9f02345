/**
 * ORC files, Paimon's default before 0.9. ORC's own reader and writer do the work; this package gives them our files and
 * converts between their column vectors and ours.
 */
package dev.skiff.storage.format.orc;
