/** Conditions on columns as plain data, and what statistics can say about them before any row is read. */
package dev.skiff.storage.predicate;
