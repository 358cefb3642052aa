// structlab-replay JOURNAL FILES WISHES RECORDS: runs launches again, and records the blocks that are wished for. It is
// a program of its own so that the viewer needs no device.
#include <cstdio>
#include <fstream>

#include "base/files.h"
#include "replay/stepper.h"
#include "replay/watch.h"
#include "trace/block_format.h"
#include "trace/settings.h"

int main(int count, char** words) {
    using namespace structlab;
    try {
        if (count != 5) throw base::Error("structlab-replay is started by structlab");
        replay::JournalReader journal(
            words[1], [files = trace::FileTable(words[2])](const std::string& name) { return files.find(name); });
        std::ofstream records(words[4], std::ios::binary);
        for (const trace::BlockWish& wish : trace::decode_wishes(base::read_file(words[3]))) {
            replay::Restored restored(journal, wish.launch);
            const auto fulfil = wish.watched_size != 0 ? replay::watch_bytes : replay::record_block;
            trace::send(restored.code != nullptr ? fulfil(restored, wish) : trace::BlockRecord{wish.launch, wish.block},
                        records);
        }
        if (!records.flush()) throw base::Error(std::string("cannot write ") + words[4]);
        return 0;
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        return 1;
    }
}
