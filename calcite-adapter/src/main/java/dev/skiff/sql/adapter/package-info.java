/** Tables as a schema of someone else's Calcite, which plans and runs the statement while Skiff scans and writes. */
@NullMarked
package dev.skiff.sql.adapter;

import org.jspecify.annotations.NullMarked;
