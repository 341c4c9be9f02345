/** How a schema may change, and what a change demands of the rows that are stored. */
package dev.skiff.storage.schema.evolution;
