// fails: A kernel computed them
#include "../shallow-copy.cu"
