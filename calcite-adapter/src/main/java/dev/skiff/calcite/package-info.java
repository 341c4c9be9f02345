/** The names by which a program that brings its own Calcite mounts Paimon tables. */
@NullMarked
package dev.skiff.calcite;

import org.jspecify.annotations.NullMarked;
