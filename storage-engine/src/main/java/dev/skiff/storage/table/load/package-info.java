/** What a table remembers of the files that COPY INTO has loaded, and of the rows that it passed over. */
package dev.skiff.storage.table.load;
