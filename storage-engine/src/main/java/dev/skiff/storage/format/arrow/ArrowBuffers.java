package dev.skiff.storage.format.arrow;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/**
 * An Arrow record batch on the heap: a node for each field and the fields' buffers, both depth first.
 *
 * @param viewBufferCounts the number of data buffers of each field that has a view type
 */
record ArrowBuffers(int rows, List<ArrowFieldNode> nodes, List<ByteBuffer> buffers, List<Long> viewBufferCounts) {}
