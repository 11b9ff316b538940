package io.namedlocks.contract;

class InMemoryContractTest extends RegistryContract {

    @Override
    protected Nodes newNodes() {
        return Nodes.inMemory();
    }
}
