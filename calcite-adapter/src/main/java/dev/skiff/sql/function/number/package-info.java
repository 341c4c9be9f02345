/** Arithmetic that refuses to overflow, rounding, and the functions of numbers. */
package dev.skiff.sql.function.number;
