/** The changes between two states of a table. */
@NullMarked
package dev.skiff.storage.read.change;

import org.jspecify.annotations.NullMarked;
