// One variable of each kind that a picture must name and read.
#include <string>
#include <vector>

enum class Suit { clubs, hearts = 7 };
struct Base { short id; virtual ~Base() {} };
struct Card : Base { Suit suit; unsigned rank : 4; int score : 6; union { int whole; float part; } worth; float3 place; };
struct Node { int value; Node* next; };

int main() {
    Card card;
    card.id = -3;
    card.suit = Suit::hearts;
    card.rank = 12;
    card.score = -5;
    card.place = make_float3(1, 2.5f, 3);
    std::string word = "short";
    std::vector<double> numbers{0.5, 1.5};
    Node* ring = new Node{1, new Node{2, nullptr}};
    ring->next->next = new Node{3, new Node{4, new Node{5, ring}}};
    float2* corners = new float2[2];
    corners[1] = make_float2(7, 8);
    int* many = new int[1000000]();
    return many[0];
}
