/** Skiff beside a streaming job that writes the same table. */
package dev.skiff.tck.job;
