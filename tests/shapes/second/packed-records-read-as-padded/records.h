#pragma once

#pragma pack(push, 1)
struct FileReading { short channel; int value; };
#pragma pack(pop)

struct Reading { short channel; int value; };
