/**
 * Batches to and from Apache Arrow, a buffer at a time. The IPC forms go straight between our heap arrays and the stream,
 * so they need neither Arrow's off-heap memory nor the JVM flags that its own reader and writer ask for.
 */
package dev.skiff.storage.format.arrow;
