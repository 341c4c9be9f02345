/** CSV as people save it: finding out its dialect and types, reading it, and writing it. */
@NullMarked
package dev.skiff.sql.transfer.csv;

import org.jspecify.annotations.NullMarked;
