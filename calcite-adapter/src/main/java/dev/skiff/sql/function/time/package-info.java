/** The functions of dates, times and intervals. */
package dev.skiff.sql.function.time;
