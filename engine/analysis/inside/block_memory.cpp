#include "analysis/inside/block_memory.h"

#include <cstring>

namespace structlab::analysis {

using trace::page_bytes;

BlockMemory::BlockMemory(const Block& block) : block_(block), pages_(block.record->pages.size()) {
    const trace::BlockRecord& record = *block.record;
    for (const trace::Area& area : record.areas) {
        for (std::uint32_t index = area.first_page; index < area.first_page + area.page_count; ++index) {
            const trace::Page& page = record.pages[index];
            std::copy_n(&record.data[page.values], std::min(page_bytes, area.size - page.number * page_bytes),
                        pages_[index].bytes.begin());
            std::copy_n(&record.data[page.unset], page_bytes / 8, pages_[index].unset.begin());
        }
    }
}

std::optional<std::uint32_t> BlockMemory::page_of(Place place) const {
    if (!place || place.offset >= place.object->size()) return std::nullopt;
    const trace::Area& area = block_.record->areas[place.object->index];
    const auto pages = std::span(block_.record->pages).subspan(area.first_page, area.page_count);
    const std::uint64_t number = place.offset / page_bytes;
    if (number < pages.size() && pages[number].number == number) return area.first_page + number;
    const auto found = std::ranges::lower_bound(pages, number, {}, &trace::Page::number);
    if (found == pages.end() || found->number != number) return std::nullopt;
    return area.first_page + (found - pages.begin());
}

void BlockMemory::swap(Undo& change) {
    Page& page = pages_[change.page];
    std::swap_ranges(&page.bytes[change.offset], &page.bytes[change.offset] + change.count,
                     reinterpret_cast<std::uint8_t*>(&change.bits));
    const auto mask = static_cast<std::uint8_t>(((1U << change.count) - 1) << change.offset % 8);
    const std::uint8_t differences = (page.unset[change.offset / 8] ^ change.unset) & mask;
    page.unset[change.offset / 8] ^= differences;
    change.unset ^= differences;
}

void BlockMemory::apply(std::uint32_t index) {
    const trace::BlockRecord& record = *block_.record;
    const trace::MemoryAccess& write = record.accesses[index];
    for (unsigned lane = 0; write.kind != trace::AccessKind::read && lane < trace::lane_count; ++lane) {
        const Place place = (write.lanes >> lane & 1) != 0 ? block_.place_at(record.address_of(write, lane)) : Place{};
        const std::optional<std::uint32_t> page = page_of(place);
        if (!page || place.offset % write.size != 0 || place.offset + write.size > place.object->size()) continue;
        for (std::uint32_t done = 0; done < write.size; done += sizeof(Undo::bits)) {
            Undo& change = undos_.emplace_back(
                Undo{0, index, *page, static_cast<std::uint16_t>(place.offset % page_bytes + done),
                     static_cast<std::uint8_t>(std::min<std::size_t>(write.size, sizeof(Undo::bits))),
                     static_cast<std::uint8_t>((write.unset >> lane & 1) != 0 ? 0xFF : 0)});
            std::memcpy(&change.bits, &record.data[write.values + lane * write.size + done], change.count);
            swap(change);
        }
    }
}

void BlockMemory::go_to(BlockStep step) {
    const std::vector<trace::MemoryAccess>& accesses = block_.record->accesses;
    const auto wanted = static_cast<std::uint32_t>(
        std::ranges::upper_bound(accesses, step, {}, &trace::MemoryAccess::step) - accesses.begin());
    for (; applied_ < wanted; ++applied_) apply(applied_);
    for (; !undos_.empty() && undos_.back().access >= wanted; undos_.pop_back()) swap(undos_.back());
    applied_ = wanted;
}

Value BlockMemory::read(Place place, std::uint64_t count) const {
    const std::optional<std::uint32_t> index = page_of(place);
    const std::uint64_t offset = place.offset % page_bytes;
    if (!index || count == 0 || count > sizeof(Value::bits) || offset + count > page_bytes) return {};
    const Page& page = pages_[*index];
    Value value{Value::State::unwritten, 0};
    std::memcpy(&value.bits, &page.bytes[offset], count);
    for (std::uint64_t byte = offset; byte < offset + count && !value.is_known(); ++byte) {
        if ((page.unset[byte / 8] >> byte % 8 & 1) == 0) value.state = Value::State::known;
    }
    return value;
}

}  // namespace structlab::analysis
