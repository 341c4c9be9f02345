/** The values of VARIANT, in Parquet's variant encoding: reading them in place, building them, and their JSON. */
package dev.skiff.storage.type.variant;
