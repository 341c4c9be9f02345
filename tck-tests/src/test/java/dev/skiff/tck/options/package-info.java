/** Tests that each table option and hint is followed, known to be harmless, or refused. */
package dev.skiff.tck.options;
