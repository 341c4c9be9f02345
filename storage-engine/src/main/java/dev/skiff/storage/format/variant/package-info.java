/**
 * How a file holds a VARIANT: as a ROW of binaries, or shredded into typed columns. {@link
 * dev.skiff.storage.format.variant.StoredVariant} has the layout, and the others convert vectors to it and from it.
 */
package dev.skiff.storage.format.variant;
