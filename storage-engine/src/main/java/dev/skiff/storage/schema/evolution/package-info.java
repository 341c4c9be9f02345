/** How a schema may change, and what a change demands of the rows that are stored. */
@NullMarked
package dev.skiff.storage.schema.evolution;

import org.jspecify.annotations.NullMarked;
