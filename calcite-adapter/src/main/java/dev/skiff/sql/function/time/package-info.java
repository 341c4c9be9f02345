/** The functions of dates, times and intervals. */
@NullMarked
package dev.skiff.sql.function.time;

import org.jspecify.annotations.NullMarked;
