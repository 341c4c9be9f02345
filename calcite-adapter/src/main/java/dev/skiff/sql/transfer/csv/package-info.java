/** CSV as people save it: finding out its dialect and types, reading it, and writing it. */
package dev.skiff.sql.transfer.csv;
